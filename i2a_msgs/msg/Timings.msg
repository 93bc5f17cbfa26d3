# Seconds. move is arm time; the others are wall time.
float64 perceive
float64 plan
float64 rehearse
float64 move
