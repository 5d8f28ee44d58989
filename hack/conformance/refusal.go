package main

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var errProgramRefused = errors.New("the program fails")

// outputOf runs kubectl or Helm. Both exit with 1 for any failure, so one that has
// nothing to do with the object shows as a refusal that livediff misses.
func outputOf(cmd *exec.Cmd) ([]byte, error) {
	output, err := cmd.Output()
	if exit := new(exec.ExitError); errors.As(err, &exit) && exit.ExitCode() == 1 {
		text := string(exit.Stderr)
		// Helm logs an error before it reports it.
		if _, reported, found := strings.Cut(text, " FAILED: "); found {
			text = reported
		}
		return nil, fmt.Errorf("%w: %s", errProgramRefused, strings.TrimSpace(text))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cmd.Path, err)
	}
	return output, nil
}

// isRefusal tells an answer about the object from a failure of the server or
// the connection. Some refusals of server-side apply have the code 500.
func isRefusal(err error) bool {
	var status apierrors.APIStatus
	if errors.As(err, &status) {
		code := status.Status().Code
		return code <= http.StatusInternalServerError && code != http.StatusUnauthorized && code != http.StatusTooManyRequests
	}
	// The server resets the stream when an object makes its validation panic,
	// and kubectl passes on only the text of that error.
	return errors.Is(err, errNoPatch) || errors.Is(err, errProgramRefused) || errors.Is(err, errNotNormalized) ||
		err != nil && strings.Contains(err.Error(), "INTERNAL_ERROR")
}

// causesOf returns at least one cause, unless the refusal is nil.
func causesOf(refusal error) []metav1.StatusCause {
	if refusal == nil {
		return nil
	}
	var causes []metav1.StatusCause
	var status apierrors.APIStatus
	if errors.As(refusal, &status) && status.Status().Details != nil {
		causes = slices.Clone(status.Status().Details.Causes)
	}
	if causes == nil {
		causes = causesInText(refusal.Error())
	}
	// The server lists some causes in the order of a Go map.
	slices.SortFunc(causes, func(a, b metav1.StatusCause) int { return strings.Compare(a.Field+a.Message, b.Field+b.Message) })
	return causes
}

var causeStart = regexp.MustCompile(`(?:is invalid: \[?|, |\n\* )([^\s"]+): ((?:Invalid|Required|Unsupported|Duplicate) value|Forbidden|Not found|Too long|Too many|Internal error)`)

// causesInText reads the causes back from a message, which is all that a program gives.
func causesInText(text string) []metav1.StatusCause {
	starts := causeStart.FindAllStringSubmatchIndex(text, -1)
	if starts == nil {
		return []metav1.StatusCause{{Message: text}}
	}
	causes := make([]metav1.StatusCause, len(starts))
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		causes[i] = metav1.StatusCause{Field: text[start[2]:start[3]], Message: text[start[4]:end]}
	}
	return causes
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func lastLine(text string) string { return text[strings.LastIndex(text, "\n")+1:] }
