"""The size of an effect: what a graph or a run says to adjust for, and the estimate that follows."""
