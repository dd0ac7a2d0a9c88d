"""The two layout networks, and the tokens, relations and likelihood that they share."""
