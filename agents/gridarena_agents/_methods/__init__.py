"""The methods. Each decides who acts and what is learned from; all learn with the one PPO."""
