"""The effect of a treatment on an outcome given some covariates. Nothing here knows of graphs."""
