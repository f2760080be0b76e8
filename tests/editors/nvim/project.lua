-- Creates a temporary repository from an example, and reads and writes its files and commits.
local M = {}

M.checkout = vim.fs.normalize(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)) .. '/../../../..')

---@param ... string
---@return string
function M.git(...)
  local result = vim.system({ 'git', ... }):wait()
  assert(result.code == 0, result.stderr)
  return result.stdout
end

---@param path string
---@return string
function M.read(path)
  local file = assert(io.open(path, 'rb'))
  local text = file:read('*a')
  file:close()
  return text
end

---@param path string
---@param text string
function M.write(path, text)
  local file = assert(io.open(path, 'wb'))
  file:write(text)
  file:close()
end

---Creates the repository in the working directory.
---@param example string A directory of the checkout.
---@param files table<string, string> Files to add or replace.
function M.create(example, files)
  assert(vim.system({ 'cp', '-R', ('%s/%s/.'):format(M.checkout, example), '.' }):wait().code == 0)
  vim.iter(files):each(M.write)
  M.git('init', '--quiet')
  M.git('config', 'user.name', 'Test')
  M.git('config', 'user.email', 'test@example.com')
  M.git('add', '--all')
  M.git('commit', '--quiet', '--message', 'feat: start')
end

---@return string[] ids The findings that the commits name, oldest first.
function M.committed()
  local trailers = M.git('log', '--reverse', '--format=%(trailers:key=Fixwright-Finding,valueonly)')
  return vim.split(trailers, '\n+', { trimempty = true })
end

return M
