package httpapi

import "slices"

// Routes lists all that the API answers. None takes a command or a folder to run in.
func Routes() []Route {
	return slices.Concat(projectRoutes(), taskRoutes(), reviewRoutes(), briefingRoutes(), landingRoutes(), sprintRoutes(), memoryRoutes())
}
