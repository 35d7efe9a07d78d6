name: none
about: The model's settings as given
