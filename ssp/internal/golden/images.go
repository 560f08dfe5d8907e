package golden

import (
	"cmp"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// image is one DataSource, with all that bears on it.
type image struct {
	dataSource operand.Ref
	// wellKnown means that the DataSource exists with or without a cron, and that a user's PVC can provide it.
	wellKnown bool
	// architecture is set if this is one of the variants of an image.
	architecture string
	// target is set if the DataSource is an alias, and alias on the image that it leads to.
	target, alias *image

	// cron is the one that a template asks for, if any.
	cron *cdiv1.DataImportCron
	// frozen means that its template is broken, so it keeps whatever cron it has.
	frozen bool
	// lingers means that it has no template any more, and still serves its last import.
	lingers bool
	// running names our crons that maintain the DataSource now.
	running []operand.Ref
	// predecessor is set while the image moves here from another DataSource.
	predecessor *image
}

// imageSet finds images by their DataSource or cron, and keeps the order in which they were first mentioned.
type imageSet struct {
	all          []*image
	byDataSource map[operand.Ref]*image
	wantedCrons  map[operand.Ref]bool

	runningByDataSource map[operand.Ref][]operand.Ref
	runningByName       map[string][]operand.Ref
}

// newImageSet starts with the well-known images.
func newImageSet(in operand.Input, observed operand.Observed) *imageSet {
	s := &imageSet{
		byDataSource: map[operand.Ref]*image{}, wantedCrons: map[operand.Ref]bool{},
		runningByDataSource: map[operand.Ref][]operand.Ref{}, runningByName: map[string][]operand.Ref{},
	}
	for _, ref := range observed.Ours(operand.DataImportCron) {
		dataSource := dataSourceOf(cronIn(observed, ref))
		s.runningByDataSource[dataSource] = append(s.runningByDataSource[dataSource], ref)
		s.runningByName[ref.Name] = append(s.runningByName[ref.Name], ref)
	}

	architectures := operand.ImageArchitectures(in)
	if len(architectures) == 0 {
		for _, name := range operand.WellKnownImages[operand.DefaultArchitecture(in)] {
			s.at(operand.DataSource.Ref(sspv1.GoldenImagesNamespace, name)).wellKnown = true
		}
	}
	for _, arch := range architectures {
		for _, name := range operand.WellKnownImages[arch] {
			alias := operand.DataSource.Ref(sspv1.GoldenImagesNamespace, name)
			s.addVariant(alias, arch).wellKnown = true
		}
	}
	return s
}

// at returns the image of a DataSource, which it adds if need be.
func (s *imageSet) at(dataSource operand.Ref) *image {
	img := s.byDataSource[dataSource]
	if img == nil {
		img = &image{dataSource: dataSource, running: s.runningByDataSource[dataSource]}
		s.all, s.byDataSource[dataSource] = append(s.all, img), img
	}
	return img
}

// addVariant returns one architecture of an image. The first to be added gets the alias, unless that name is taken.
func (s *imageSet) addVariant(name operand.Ref, arch string) *image {
	variant := s.at(variantOf(name, arch))
	variant.architecture = arch
	if alias := s.at(name); !alias.isTaken() && !alias.wellKnown {
		alias.target, variant.alias = variant, alias
	}
	return variant
}

func (s *imageSet) addCron(cron *cdiv1.DataImportCron) {
	s.at(dataSourceOf(cron)).cron = cron
	s.wantedCrons[operand.DataImportCron.RefTo(cron)] = true
	if alias, isVariant := aliasFor(cron); isVariant {
		s.addVariant(alias, cron.Labels[sspv1.LabelArchitecture])
	}
}

// freeze keeps a cron's DataSource and alias as they are. It yields to a usable template for either.
func (s *imageSet) freeze(cron *cdiv1.DataImportCron) {
	img := s.at(dataSourceOf(cron))
	img.frozen = !img.isTaken()
	if name, isVariant := aliasFor(cron); isVariant {
		alias := s.at(name)
		alias.frozen = !alias.isTaken()
	}
}

// cronKey returns the namespace and name of the cron that a template asks for, here or behind the alias, or "".
func (img *image) cronKey() string {
	if cron := cmp.Or(img.target, img).cron; cron != nil {
		return keyOf(cron)
	}
	return ""
}

func (img *image) isTaken() bool { return img.cron != nil || img.target != nil }
