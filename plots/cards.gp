# Nodes and their cards.
if (!exists("figure")) { figure = "cards" }
load "layout/data.gp"

heading = "What to do with each card"
explanation = "A group of tiles is a node, and a tile is a GPU."

load "layout/tiles.gp"
