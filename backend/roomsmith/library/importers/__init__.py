"""One module for each kind of source. Each gives meshes with Z up, and what the source says about them."""
