package config

// Gate holds the keys that configure release gates.
type Gate struct{}
