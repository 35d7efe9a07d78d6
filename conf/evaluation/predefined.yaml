name: predefined
about: Test folds from the column named by evaluation.column
