package proc

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func readTable() table {
	t := table{}
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return t
	}
	defer closeHandle(snapshot)
	sessions := jobSessions()
	var row windows.ProcessEntry32
	row.Size = uint32(unsafe.Sizeof(row))
	for err := windows.Process32First(snapshot, &row); err == nil; err = windows.Process32Next(snapshot, &row) {
		if e, err := lookup(int(row.ProcessID)); err == nil {
			e.parent = int(row.ParentProcessID)
			if leader, ok := sessions[e.PID]; ok {
				e.group = leader
				e.session = leader
			}
			t[e.PID] = e
		}
	}
	return t
}

func lookup(pid int) (entry, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return entry{}, err
	}
	defer closeHandle(process)
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(process, &created, &exited, &kernel, &user); err != nil {
		return entry{}, err
	}
	state, _ := windows.WaitForSingleObject(process, 0)
	return entry{ID: ID{PID: pid, Started: created.Nanoseconds()}, session: noSession, zombie: state == windows.WAIT_OBJECT_0}, nil
}

// readEnviron has no documented way to work here. Nor is it needed: nothing leaves a job.
func readEnviron(int) []string { return nil }
