"""Draws textures. A pattern takes (N, 3) sRGB inks and a generator, and gives (H, W, 3) in 0 to 1."""
