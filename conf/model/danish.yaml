name: danish
about: The Danish driving formula
learner: danish
