"""From a network's proposals to valid rooms."""
