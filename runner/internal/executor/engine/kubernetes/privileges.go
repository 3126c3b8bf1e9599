package kubernetes

import (
	"errors"
	"fmt"
	"slices"
)

// podView has the fields of a pod's spec that could give it privileges. It also has those
// that the manifest adds to, so that a value of the wrong type is refused and not replaced.
type podView struct {
	HostNetwork     bool            `json:"hostNetwork"`
	HostPID         bool            `json:"hostPID"`
	HostIPC         bool            `json:"hostIPC"`
	SecurityContext securityView    `json:"securityContext"`
	Containers      []containerView `json:"containers"`
	InitContainers  []containerView `json:"initContainers"`
	Volumes         []volumeView    `json:"volumes"`
}

type containerView struct {
	SecurityContext securityView `json:"securityContext"`
	EnvFrom         []fields     `json:"envFrom"`
	VolumeMounts    []fields     `json:"volumeMounts"`
	Resources       struct {
		Limits   fields `json:"limits"`
		Requests fields `json:"requests"`
	} `json:"resources"`
}

type securityView struct {
	Privileged               bool `json:"privileged"`
	AllowPrivilegeEscalation bool `json:"allowPrivilegeEscalation"`
	Capabilities             struct {
		Add []string `json:"add"`
	} `json:"capabilities"`
	SeccompProfile struct {
		Type string `json:"type"`
	} `json:"seccompProfile"`
	WindowsOptions struct {
		HostProcess bool `json:"hostProcess"`
	} `json:"windowsOptions"`
}

type volumeView struct {
	Projected struct {
		Sources []struct {
			ServiceAccountToken *struct{} `json:"serviceAccountToken"`
		} `json:"sources"`
	} `json:"projected"`
}

// refusePrivileges refuses a pod's spec that asks for more than an unprivileged pod gets.
func refusePrivileges(spec fields) error {
	var pod podView
	if err := convert(spec, &pod); err != nil {
		return err
	}
	if field := pod.privilege(); field != "" {
		return fmt.Errorf("it asks for %s, and a worker's pod is unprivileged", field)
	}
	for _, volume := range pod.Volumes {
		for _, source := range volume.Projected.Sources {
			if source.ServiceAccountToken != nil {
				return errors.New("it asks for a serviceAccountToken, and a worker's pod gets none")
			}
		}
	}
	return nil
}

// privilege names the first field that asks for one.
func (p podView) privilege() string {
	switch {
	case p.HostNetwork:
		return "hostNetwork"
	case p.HostPID:
		return "hostPID"
	case p.HostIPC:
		return "hostIPC"
	}
	for _, container := range slices.Concat(p.InitContainers, p.Containers) {
		if field := container.SecurityContext.privilege(); field != "" {
			return field
		}
	}
	return p.SecurityContext.privilege()
}

func (s securityView) privilege() string {
	switch {
	case s.Privileged:
		return "privileged"
	case s.AllowPrivilegeEscalation:
		return "allowPrivilegeEscalation"
	case len(s.Capabilities.Add) > 0:
		return "capabilities.add"
	case s.SeccompProfile.Type == "Unconfined":
		return "an Unconfined seccompProfile"
	case s.WindowsOptions.HostProcess:
		return "hostProcess"
	}
	return ""
}

// dropPrivileges takes away what a pod gets unless it declines.
func dropPrivileges(spec fields) {
	spec["automountServiceAccountToken"] = false
	setDefault(part(spec, "securityContext"), "seccompProfile", fields{"type": "RuntimeDefault"})
	for _, item := range slices.Concat(list(spec, "initContainers"), list(spec, "containers")) {
		if container, ok := item.(fields); ok {
			security := part(container, "securityContext")
			security["allowPrivilegeEscalation"] = false
			// A template's other containers may list less to drop: a database's image often changes its user.
			if container["name"] == containerName || security["capabilities"] == nil {
				security["capabilities"] = fields{"drop": []string{"ALL"}}
			}
		}
	}
}
