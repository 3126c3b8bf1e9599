package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
)

// anywhere has the refusals that GitHub documents once for all operations, and not for each.
var anywhere = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}

// described prepares the validation of an operation. It is nil without the description.
func described(method, path string) (*openapi3filter.RequestValidationInput, error) {
	spec, err := description()
	if spec == nil {
		return nil, err
	}
	item := spec.Paths.Value(path)
	if item == nil || item.GetOperation(method) == nil {
		return nil, fmt.Errorf("the stand-in has no route %s %s", method, path)
	}
	options := &openapi3filter.Options{SkipSettingDefaults: true}
	options.WithCustomSchemaErrorFunc(func(err *openapi3.SchemaError) string {
		return "/" + strings.Join(err.JSONPointer(), "/") + ": " + err.Reason
	})
	return &openapi3filter.RequestValidationInput{
		Request:    &http.Request{Method: method},
		PathParams: map[string]string{},
		Route:      &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)},
		Options:    options,
	}, nil
}

func checkRequest(known route, r *http.Request, body []byte) error {
	input, err := described(known.method, known.path)
	if input == nil {
		return err
	}
	input.Request = r
	for _, parameter := range input.Route.Operation.Parameters {
		input.PathParams[parameter.Value.Name] = r.PathValue(parameter.Value.Name)
	}
	return errors.Join(openapi3filter.ValidateRequest(r.Context(), input), unknownNames(input.Route.Operation, r, body))
}

// unknownNames finds parameters and fields that are not described. GitHub would ignore a misspelt one without a word.
func unknownNames(operation *openapi3.Operation, r *http.Request, body []byte) error {
	var unknown []error
	for name := range r.URL.Query() {
		if operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) == nil {
			unknown = append(unknown, fmt.Errorf("the parameter %q is not described", name))
		}
	}
	var fields map[string]json.RawMessage
	if operation.RequestBody != nil && json.Unmarshal(body, &fields) == nil {
		schema := operation.RequestBody.Value.Content.Get("application/json").Schema.Value
		for name := range fields {
			if schema.Properties[name] == nil {
				unknown = append(unknown, fmt.Errorf("the field %q is not described", name))
			}
		}
	}
	return errors.Join(unknown...)
}

// CheckReply holds a reply to the description, as the stand-in does with each of its own.
// The path is spelt as it is there: /repos/{owner}/{repo}.
func CheckReply(method, path string, status int, header http.Header, body []byte) error {
	input, err := described(method, path)
	if input == nil {
		return err
	}
	input.Options.IncludeResponseStatus = !slices.Contains(anywhere, status)
	return openapi3filter.ValidateResponse(context.Background(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: input,
		Status:                 status,
		Header:                 header,
		Body:                   io.NopCloser(bytes.NewReader(body)),
		Options:                input.Options,
	})
}
