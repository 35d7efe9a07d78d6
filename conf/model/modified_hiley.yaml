name: modified_hiley
about: Hiley's formula with the measured energy EMX
learner: modified_hiley
