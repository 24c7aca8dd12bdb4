package query

type Query struct{}
type Error struct{}
