name: grid
about: The finest even grid within the budget, as a control
