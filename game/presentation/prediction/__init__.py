"""Client-side prediction: one `Predictor` for each mode, and their parts."""
