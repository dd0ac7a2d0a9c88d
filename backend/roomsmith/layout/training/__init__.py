"""Training the layout networks: the data, and the loop that both share."""
