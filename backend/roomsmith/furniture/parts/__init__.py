"""Parts that many designs share. `k` is the draft that they are drawn on."""
