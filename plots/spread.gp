# A fleet, card by card.
if (!exists("figure")) { figure = "spread" }
load "layout/data.gp"

heading = "Each card’s speed ÷ the best of its like"
explanation = "A dot is a card’s median over the cells. The band is how far sound cards differ. Each row has a scale of its own."

load "layout/strips.gp"
