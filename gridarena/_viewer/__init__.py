"""The window of `gridarena play` and `gridarena replay`. The engines fill it with scenes."""
