package v1beta1

// AnnotationStrandNodes lets an edit take virt-handler from under running machines.
// It lists their nodes, separated by commas, or is * for all.
const AnnotationStrandNodes = "hco.kubevirt.io/strand-nodes"
