package config

import (
	"reflect"
	"strings"
)

// A key finds its field through Config's JSON names, so that a file and a
// frozen copy cannot come to spell it differently.

// fieldOf knows the keys whose fields are outside their table's type, which a release has promised.
func fieldOf(p keyPath) keyPath {
	switch p.String() {
	case "worktree.cache", "worktree.teardown", "sandbox.hosts", "sandbox.variables", "forge.kind":
		return keyPath{strings.Join(p, "_")}
	}
	return p
}

// get returns the value at p, or nil if a map lacks it.
func (c *Config) get(p keyPath) any {
	v := reflect.ValueOf(c).Elem()
	for _, name := range fieldOf(p) {
		v = lookup(v, name)
		if !v.IsValid() {
			return nil
		}
	}
	return v.Interface()
}

// put stores a value that has passed the check of p's rule.
func (c *Config) put(p keyPath, value any) {
	store(reflect.ValueOf(c).Elem(), fieldOf(p), reflect.ValueOf(value))
}

func store(v reflect.Value, p keyPath, value reflect.Value) {
	switch {
	case len(p) == 0:
		v.Set(value)
	case v.Kind() == reflect.Map:
		// A map's element can only be replaced whole.
		element := reflect.New(v.Type().Elem()).Elem()
		if old := lookup(v, p[0]); old.IsValid() {
			element.Set(old)
		}
		store(element, p[1:], value)
		v.SetMapIndex(reflect.ValueOf(p[0]), element)
	default:
		store(lookup(v, p[0]), p[1:], value)
	}
}

func lookup(v reflect.Value, name string) reflect.Value {
	if v.Kind() == reflect.Map {
		return v.MapIndex(reflect.ValueOf(name))
	}
	if name == "api_token" {
		return v.FieldByName("APIToken") // It has no JSON name, so that it cannot leak.
	}
	for field, value := range v.Fields() {
		if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return value
		}
	}
	return reflect.Value{}
}
