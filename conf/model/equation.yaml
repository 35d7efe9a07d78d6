about: The formula in model.formula, with the constants in model.fit fitted
name: equation
learner: equation
