"""The tank paper's figures, each a function from stored results to a Matplotlib figure."""
