"""Tables, figures and the page, from stored runs alone."""
