package config

import (
	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/runtime/govern/notify"
)

type hook struct{}

func (c *Config) hooks(diags *diag.List) []notify.Hook { return nil }
