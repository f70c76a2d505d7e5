import { flag, name, ofRelease, RELEASE } from '../parameters'
import { FILE_BODY, type Routes } from '../route'
import { Upload } from '../../resources/releases'
import { fileName, withFilesOnDisk } from '../upload-body'

export const uploadRoutes: Routes = (add, { uploads }) => {
  add({
    method: 'post',
    scope: 'uploads',
    path: `${RELEASE}/uploads`,
    operationId: 'upload',
    summary: 'Add a package, a diff or a `scan --export` file to a release, making the release if need be',
    params: ofRelease,
    query: {
      name: fileName.optional().describe("The file's name, which tells some formats apart"),
      complete: flag.optional().describe('The file holds all of the ingested packages, so absent ones are dropped'),
      base: name.optional().describe('Make the release an overlay on this one. `@none` undoes that'),
      date: name.optional().describe('When the packages were current, such as `2024-04-07`. By default now'),
      library: name.optional().describe('The library that an export list holds'),
    },
    body: FILE_BODY,
    result: Upload,
    handle: ({ name: given, ...target }, context) =>
      withFilesOnDisk(context.req.raw, uploads.maxBytes, {}, async ([{ path }]) =>
        Upload.parse(await uploads.ingest({ path, name: given, target })),
      ),
  })
}
