// Apart from the report's code, so that the command line can print its help without loading that.
export const DEFAULT_CLIP_MEGABYTES = 5;
export const DEFAULT_TITLE = 'Overlap report';
