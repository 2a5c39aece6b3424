"""From words to roles: features, the model folder, the network and its decoders."""
