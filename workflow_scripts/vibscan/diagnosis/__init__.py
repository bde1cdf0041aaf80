"""From a measured record to a verdict, by fitting the physics to it."""
