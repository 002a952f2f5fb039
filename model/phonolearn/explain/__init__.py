"""An analysis in a linguist's words."""
