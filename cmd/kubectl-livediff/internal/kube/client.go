// Package kube reads from an API server. It can send no request but GET.
package kube

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"strconv"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/livediff/livediff/internal/tree"
)

const (
	maxInFlight = 16
	pageSize    = 500
)

// Client is safe for concurrent use.
type Client struct {
	rest  *rest.RESTClient
	host  string
	slots chan struct{}
	// Answered counts the requests that have ended.
	Answered atomic.Int64
}

// NewClient sends no request.
func NewClient(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"}) // for a Status reply
	config = rest.CopyConfig(config)
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{} // maxInFlight is the limit
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	return &Client{rest: client, host: config.Host, slots: make(chan struct{}, maxInFlight)}, nil
}

// Denial is the server's answer to one request, which says nothing of the others.
// It leaves out the server's message, since a webhook's may quote an object.
type Denial struct{ Code int }

func (d Denial) Error() string {
	return fmt.Sprintf("the server answered %d %s", d.Code, http.StatusText(d.Code))
}

// asDenial leaves alone the errors that every request would meet.
func asDenial(err error) error {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && !apierrors.IsUnauthorized(err) {
		return Denial{int(status.ErrStatus.Code)}
	}
	return err
}

func (c *Client) get(ctx context.Context, request *rest.Request) (tree.Map, error) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	result := request.Do(ctx)
	c.Answered.Add(1)
	if err := result.Error(); err != nil {
		return nil, fmt.Errorf("cannot read the cluster at %s: %w", c.host, err)
	}
	body, _ := result.Raw() // its error is the one above
	value, err := tree.ParseLike(string(body), nil)
	if err != nil {
		return nil, fmt.Errorf("the answer from %s is not a Kubernetes server's: %w", c.host, err)
	}
	return tree.GetMap(value), nil
}

func (c *Client) request(segments ...string) *rest.Request {
	return c.rest.Get().AbsPath(segments...).SetHeader("Accept", runtime.ContentTypeJSON)
}

func (c *Client) requestIn(resource Resource, namespace string) *rest.Request {
	root := versionPath(resource.APIVersion)
	if namespace != "" {
		root = path.Join(root, "namespaces", namespace)
	}
	return c.request(root, resource.Plural)
}

// isAddressable is false for a name that no object can have, and that would change the URL's meaning.
func isAddressable(name string) bool { return len(rest.IsValidPathSegmentName(name)) == 0 }

// Get returns an object with its managedFields, or nil if there is none.
func (c *Client) Get(ctx context.Context, resource Resource, namespace, name string) (tree.Map, error) {
	if !isAddressable(namespace) || !isAddressable(name) {
		return nil, nil
	}
	obj, err := c.get(ctx, c.requestIn(resource, namespace).Suffix(name))
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return obj, asDenial(err)
}

// Selection narrows a list.
type Selection struct {
	// Labels and Fields are selectors.
	Labels, Fields string
}

// List reads a kind in a namespace, or in all if that is empty, page by page. Unless most is 0,
// it stops once it has so many objects, and isWhole tells whether those were all.
func (c *Client) List(ctx context.Context, resource Resource, namespace string, selection Selection, most int) (objects []tree.Map, isWhole bool, err error) {
	if !isAddressable(namespace) {
		return nil, true, nil
	}
	for next := ""; most == 0 || len(objects) < most; {
		limit := pageSize
		if most > 0 {
			limit = min(limit, most-len(objects))
		}
		request := c.requestIn(resource, namespace).Param("limit", strconv.Itoa(limit))
		for name, value := range map[string]string{"labelSelector": selection.Labels, "fieldSelector": selection.Fields, "continue": next} {
			if value != "" {
				request.Param(name, value)
			}
		}
		page, err := c.get(ctx, request)
		if err != nil {
			return nil, false, asDenial(err)
		}
		for _, item := range tree.GetList(page, "items") {
			if obj := tree.GetMap(item); obj != nil {
				obj["apiVersion"], obj["kind"] = resource.APIVersion, resource.Kind // a list of a built-in kind leaves them out
				objects = append(objects, obj)
			}
		}
		if next = tree.GetString(page, "metadata", "continue"); next == "" {
			return objects, true, nil
		}
	}
	return objects, false, nil
}
