"""scikit-learn estimators. They see arrays or named columns, and no files or jobs."""
