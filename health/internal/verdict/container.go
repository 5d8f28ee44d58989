package verdict

import (
	"strings"

	"github.com/livediff/livediff/health/internal/fields"
)

// CannotStart matches the kubelet's reasons, such as ErrImagePull,
// CreateContainerConfigError and PostStartHookError.
func CannotStart(reason string) bool {
	switch reason {
	case "ImagePullBackOff", "InvalidImageName", "RegistryUnavailable", "SignatureValidationFailed":
		return true
	}
	return strings.HasPrefix(reason, "Err") || strings.HasSuffix(reason, "Error")
}

// HowItExited leaves out the termination message, which may be the tail of the log.
func HowItExited(exit *fields.Map) string {
	text := " exited with code " + Itoa(exit.Int("exitCode"))
	if reason := exit.String("reason"); reason != "" {
		text += " (" + reason + ")"
	}
	return text
}
