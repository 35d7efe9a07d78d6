name: winkler
about: Winkler's driving formula, K·W·H/S
learner: winkler
