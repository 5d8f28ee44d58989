package main

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func (s *Shop) childMeta() metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Namespace: s.Namespace, Name: s.Name,
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(s, groupVersion.WithKind("Shop"))},
	}
	if s.Spec.Debug {
		meta.Labels = map[string]string{"debug": "on"}
	}
	return meta
}

func (s *Shop) podLabels() map[string]string { return map[string]string{"app": s.Spec.App} }

func (s *Shop) deployment() *appsv1.Deployment {
	containers := []corev1.Container{{
		Name: "app", Image: s.Spec.Image,
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("0.25")}},
	}}
	if s.Spec.Debug {
		containers[0].Env = []corev1.EnvVar{{Name: "DEBUG", Value: "1"}}
		containers = append(containers, corev1.Container{Name: "debugger", Image: "example.com/debugger:1"})
	}
	return &appsv1.Deployment{ObjectMeta: s.childMeta(), Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)),
		Selector: &metav1.LabelSelector{MatchLabels: s.podLabels()},
		Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: s.podLabels()}, Spec: corev1.PodSpec{Containers: containers}},
	}}
}

func (s *Shop) service() *corev1.Service {
	ports := []corev1.ServicePort{{Name: "http", Port: 80}}
	if s.Spec.Debug {
		ports = append(ports, corev1.ServicePort{Name: "debug", Port: 6060})
	}
	return &corev1.Service{ObjectMeta: s.childMeta(), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeNodePort, Selector: s.podLabels(), Ports: ports}}
}

func (s *Shop) backup() *Backup {
	backup := &Backup{ObjectMeta: s.childMeta(), Spec: BackupSpec{Targets: []Target{{Name: "orders"}}}}
	if s.Spec.Debug {
		backup.Spec.Targets = append(backup.Spec.Targets, Target{Name: "traces", Keep: 1})
		backup.Spec.Log.Level, backup.Spec.Skip = "debug", []string{"tmp"}
	}
	return backup
}
