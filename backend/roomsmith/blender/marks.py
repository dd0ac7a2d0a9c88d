"""The custom properties on what Roomsmith builds. They are stored in users' files, so they never change."""

MADE = "roomsmith_made"  # True on every data-block that is ours to remove
CATEGORY = "roomsmith_category"
LIKE = "roomsmith_like"
ASSET = "roomsmith_asset"
SIZE = "roomsmith_size"  # metres, as built
PART = "roomsmith_part"  # one of `frames.SHELL_CLASSES`, "outside" or "light"
RECIPE = "roomsmith_recipe"  # on materials and images: equal recipes share one data-block
