name: holdout
about: One grouped split into training and test rows
