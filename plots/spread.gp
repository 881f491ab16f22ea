# A fleet, card by card.
if (!exists("figure")) { figure = "spread" }
load "layout/data.gp"

heading = "Each card ÷ the median of its like"
explanation = "A dot is a card: its median over a class of cells. Each class has a scale of its own."

load "layout/strips.gp"
