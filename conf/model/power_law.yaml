about: A product of powers of the inputs, fitted on logarithms
name: power_law
learner: power_law
