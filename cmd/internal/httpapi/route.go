package httpapi

import (
	"net/http"
	"reflect"
)

// Route is one thing that the server answers. The OpenAPI document is made from
// the same declaration as the handler, so the two cannot disagree.
type Route struct {
	Method, Path, Summary string

	status      int
	params      []string     // in the query
	body, reply reflect.Type // for a stream, reply is one message
	streams     bool
	global      bool // it is about no one project
	approves    bool // it needs the token even if none is configured
	serve       func(*call, Route) error
}

func get[Reply any](path, summary string, handle func(*call) (Reply, error)) Route {
	return Route{
		Method: http.MethodGet, Path: path, Summary: summary, status: http.StatusOK, reply: reflect.TypeFor[Reply](),
		serve: func(c *call, route Route) error {
			reply, err := handle(c)
			if err != nil {
				return err
			}
			return c.reply(route.status, reply)
		},
	}
}

func post[Body, Reply any](path, summary string, handle func(*call, Body) (Reply, error)) Route {
	route := get[Reply](path, summary, nil)
	route.Method = http.MethodPost
	route.body = reflect.TypeFor[Body]()
	route.serve = func(c *call, route Route) error {
		var body Body
		if err := c.decode(&body); err != nil {
			return err
		}
		return get(path, summary, func(c *call) (Reply, error) { return handle(c, body) }).serve(c, route)
	}
	return route
}

// stream declares server-sent events. An error after the first message only ends them.
func stream[Message any](path, summary string, handle func(*call, *events[Message]) error) Route {
	route := get[Message](path, summary, nil)
	route.streams = true
	route.serve = func(c *call, _ Route) error {
		out := &events[Message]{writer: c.writer}
		if err := handle(c, out); !out.begun {
			return err
		}
		return nil
	}
	return route
}

func (r Route) answering(status int) Route {
	r.status = status
	return r
}

func (r Route) taking(params ...string) Route {
	r.params = params
	return r
}

func (r Route) everywhere() Route {
	r.global = true
	return r
}

func (r Route) approving() Route {
	r.approves = true
	return r
}

// nothing is the body of a POST that takes no field.
type nothing struct{}

type success struct {
	Success bool `json:"success"`
}

type content struct {
	Content string `json:"content"`
}
