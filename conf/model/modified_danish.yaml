name: modified_danish
about: The Danish formula with the measured energy EMX
learner: modified_danish
