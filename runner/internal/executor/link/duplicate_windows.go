package link

import "golang.org/x/sys/windows"

func duplicate(descriptor uintptr) (uintptr, error) {
	var handle windows.Handle
	self := windows.CurrentProcess()
	err := windows.DuplicateHandle(self, windows.Handle(descriptor), self, &handle, 0, false, windows.DUPLICATE_SAME_ACCESS)
	return uintptr(handle), err
}
