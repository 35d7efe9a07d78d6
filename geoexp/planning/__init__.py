"""Composes validated jobs from the command line and conf/. Hydra objects stay here."""
