"""The features that run.py times, and their inputs."""
