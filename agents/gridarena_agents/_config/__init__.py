"""The settings of a training run. Each is a key of recipes and a flag of `gridarena train`."""
